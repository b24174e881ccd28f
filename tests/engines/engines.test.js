// In one process, so that the packs are made once.
import "./conformance.js";
import "./odd-names.js";
import "./manual.js";
import "./plain-json.js";
