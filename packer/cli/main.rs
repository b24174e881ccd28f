fn main() -> std::process::ExitCode {
    modpacker::command::main()
}
