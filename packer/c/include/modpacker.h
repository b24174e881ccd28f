// Reads modpacker's packs. `cargo xtask header` writes this file from the Rust in packer/c.
//
// - A function that can fail returns NULL, or else an error, which you free. Its last argument
//   takes the result, and is NULL after an error.
// - Free each result once, with the function that its type names. Those take NULL too.
//   A result stays valid when its ModpackerLayers is changed or closed.
// - No function keeps or frees an argument. A pointer must be valid, or NULL, which is an error.
// - Texts and paths are UTF-8 and end in a zero byte, on Windows too.
// - Threads may share anything, until one of them frees it.

#ifndef MODPACKER_H
#define MODPACKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What kind of error it is. Later versions may add kinds.
typedef enum ModpackerErrorKind {
  // A file is missing, or the system cannot read it.
  MODPACKER_ERROR_KIND_IO = 1,
  // A file is no pack, or a text is no public key.
  MODPACKER_ERROR_KIND_WRONG_KIND,
  // A later modpacker wrote the pack.
  MODPACKER_ERROR_KIND_NEWER_FORMAT,
  // The pack is cut short or altered.
  MODPACKER_ERROR_KIND_DAMAGED,
  // There is no such table, record or file.
  MODPACKER_ERROR_KIND_NOT_FOUND,
  // A record does not fit the type that it is read as.
  MODPACKER_ERROR_KIND_SHAPE,
  // A mod does not fit the game, or the pack does not fit generated code.
  MODPACKER_ERROR_KIND_REFUSED,
  // A signature is missing, or does not hold.
  MODPACKER_ERROR_KIND_SIGNATURE,
  // A pointer is NULL, or a text is not UTF-8.
  MODPACKER_ERROR_KIND_ARGUMENT,
  // A fault in modpacker itself.
  MODPACKER_ERROR_KIND_INTERNAL,
} ModpackerErrorKind;

// What a value is.
typedef enum ModpackerKind {
  // Null, or a key that a map does not have.
  MODPACKER_KIND_NULL,
  // `integer` is 1 or 0.
  MODPACKER_KIND_BOOL,
  // `integer` has it, and `number` the nearest to it.
  MODPACKER_KIND_INT,
  // `number` has it. A whole one is usually an `INT`, whatever its field's type is.
  MODPACKER_KIND_FLOAT,
  // `text` has its `length` bytes.
  MODPACKER_KIND_TEXT,
  // `items` has its `count` items.
  MODPACKER_KIND_LIST,
  // The same, each with its `key`, sorted by that.
  MODPACKER_KIND_MAP,
} ModpackerKind;

// A whole animated file, or one of its tags. Free it with `modpacker_animation_free`.
typedef struct ModpackerAnimation ModpackerAnimation;

// A table for generated code. Free it with `modpacker_cells_free`.
typedef struct ModpackerCells ModpackerCells;

// A file that is being read. Free it with `modpacker_file_close`.
typedef struct ModpackerFile ModpackerFile;

// A game's pack, and its mods in their load order. Free it with `modpacker_close`.
//
// Each call sees the mods and the language as they are when it starts.
typedef struct ModpackerLayers ModpackerLayers;

// Why a function failed. Free it with `modpacker_error_free`.
typedef struct ModpackerError {
  // For your code.
  enum ModpackerErrorKind kind;
  // For a player: a sentence without its full stop.
  const char *message;
} ModpackerError;

// A record, or a part of one. What its kind does not use is 0 or "". Only read it, and free the
// one that a function gave you with `modpacker_value_free`, which frees its items too.
typedef struct ModpackerValue {
  // A whole number, or a flag.
  int64_t integer;
  // Any number.
  double number;
  // It ends in a zero byte, which `length` does not count.
  const char *text;
  // In bytes.
  size_t length;
  // What the map that holds this value calls it.
  const char *key;
  // In bytes.
  size_t key_length;
  // Those of a list or a map.
  const struct ModpackerValue *items;
  // Of the items.
  size_t count;
  // Which of the above it has.
  enum ModpackerKind kind;
} ModpackerValue;

// The arrays of a table's cells. Only modpacker's own bindings know what they mean.
typedef struct ModpackerCellArrays {
  // What each cell is.
  const uint8_t *kinds;
  // What each holds.
  const int64_t *contents;
  // Of the cells.
  size_t count;
  // All texts as one, in UTF-8.
  const uint8_t *text;
  // In bytes.
  size_t length;
} ModpackerCellArrays;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Reads an animation. `id` is `PATH#TAG`, or the path alone for all of a file's frames.
struct ModpackerError *modpacker_animation(const struct ModpackerLayers *layers,
                                           const char *id,
                                           struct ModpackerAnimation **animation);

// Its `frames`, `durations`, `direction` and `repeat`, which the animation still owns.
const struct ModpackerValue *modpacker_animation_fields(const struct ModpackerAnimation *animation);

// The position among its `frames` of the one that shows so long after the start.
size_t modpacker_animation_position_at(const struct ModpackerAnimation *animation,
                                       uint64_t milliseconds);

// Frees an animation.
void modpacker_animation_free(struct ModpackerAnimation *animation);

// Reads a table for generated code, which gives the shape that it expects, and says whether its
// ids may be numbers.
struct ModpackerError *modpacker_cells(const struct ModpackerLayers *layers,
                                       const char *table,
                                       const char *shape,
                                       bool has_number_ids,
                                       struct ModpackerCells **cells);

// Fills `arrays`, which the cells still own.
void modpacker_cells_arrays(const struct ModpackerCells *cells, struct ModpackerCellArrays *arrays);

// Frees the cells.
void modpacker_cells_free(struct ModpackerCells *cells);

// Frees an error, and its message.
void modpacker_error_free(struct ModpackerError *error);

// Opens a file of the last pack that has it.
struct ModpackerError *modpacker_file_open(const struct ModpackerLayers *layers,
                                           const char *path,
                                           struct ModpackerFile **file);

// How many bytes the whole file has.
uint64_t modpacker_file_size(const struct ModpackerFile *file);

// Fills `buffer` with the next bytes, and gives their count, which is less than `size` only at the
// end. Damage gives an error in place of the last bytes: then throw away what you have read.
struct ModpackerError *modpacker_file_read(const struct ModpackerFile *file,
                                           uint8_t *buffer,
                                           size_t size,
                                           size_t *count);

// Frees a file.
void modpacker_file_close(struct ModpackerFile *file);

// Opens the game's pack. Only its index is read now, and the file stays open.
struct ModpackerError *modpacker_open(const char *path, struct ModpackerLayers **layers);

// The same for a pack in memory, which is copied.
struct ModpackerError *modpacker_open_bytes(const uint8_t *bytes,
                                            size_t size,
                                            struct ModpackerLayers **layers);

// The same for a pack whose manifest stands beside it, and is signed. `key` is the text of a
// public key's file, or its second line.
struct ModpackerError *modpacker_open_signed(const char *path,
                                             const char *key,
                                             struct ModpackerLayers **layers);

// Makes a copy whose mods and language change by themselves. It reads nothing.
struct ModpackerError *modpacker_clone(const struct ModpackerLayers *layers,
                                       struct ModpackerLayers **copy);

// Frees the layers.
void modpacker_close(struct ModpackerLayers *layers);

// Lays a mod on top. After an error nothing has changed, so the game can go on without it.
struct ModpackerError *modpacker_add_mod(const struct ModpackerLayers *layers, const char *path);

// The same for a pack in memory, which is copied.
struct ModpackerError *modpacker_add_mod_bytes(const struct ModpackerLayers *layers,
                                               const uint8_t *bytes,
                                               size_t size);

// The same for a mod that is signed, as in `modpacker_open_signed`.
struct ModpackerError *modpacker_add_signed_mod(const struct ModpackerLayers *layers,
                                                const char *path,
                                                const char *key);

// Adds the mods in this order, but each after those that it needs. Gives a list of those that
// cannot be loaded, each with its `path`, and the `kind` and the `message` of its error.
struct ModpackerError *modpacker_add_mods(const struct ModpackerLayers *layers,
                                          const char *const *paths,
                                          size_t count,
                                          struct ModpackerValue **left_out);

// The same for each `.pack` file in a folder, in the order of the mods' names. A folder that does
// not exist has no mods.
struct ModpackerError *modpacker_add_folder(const struct ModpackerLayers *layers,
                                            const char *folder,
                                            struct ModpackerValue **left_out);

// Has records be read in a language such as `pt-BR`. Any code will do, and an empty one goes back
// to the source.
struct ModpackerError *modpacker_set_language(const struct ModpackerLayers *layers,
                                              const char *code);

// Reads one record, as a map of the fields that it has.
struct ModpackerError *modpacker_record(const struct ModpackerLayers *layers,
                                        const char *table,
                                        const char *id,
                                        struct ModpackerValue **record);

// Reads a whole table, as a map from each id to its record.
struct ModpackerError *modpacker_records(const struct ModpackerLayers *layers,
                                         const char *table,
                                         struct ModpackerValue **records);

// Reads where a picture stands in an atlas: its `page`, `x`, `y`, `width`, `height` and more.
// `id` is the path that it had, and `PATH#N` for frame N of an animated file.
struct ModpackerError *modpacker_frame(const struct ModpackerLayers *layers,
                                       const char *id,
                                       struct ModpackerValue **frame);

// Lists the name of every table.
struct ModpackerError *modpacker_tables(const struct ModpackerLayers *layers,
                                        struct ModpackerValue **names);

// Lists the path of every file.
struct ModpackerError *modpacker_paths(const struct ModpackerLayers *layers,
                                       struct ModpackerValue **paths);

// Lists the code of each language that the game or a mod has translations for.
struct ModpackerError *modpacker_languages(const struct ModpackerLayers *layers,
                                           struct ModpackerValue **codes);

// Lists the game and then its mods. Each has its `name`, its `version` or null, and in `skipped` a
// sentence for each change that had nothing to act on.
struct ModpackerError *modpacker_packs(const struct ModpackerLayers *layers,
                                       struct ModpackerValue **packs);

// Gives the last pack that gives a record or changes it, as `modpacker_packs` describes one.
struct ModpackerError *modpacker_origin_of_record(const struct ModpackerLayers *layers,
                                                  const char *table,
                                                  const char *id,
                                                  struct ModpackerValue **pack);

// The same for one field, which may lead into a group or a map, as `stats.leap` does.
struct ModpackerError *modpacker_origin_of_field(const struct ModpackerLayers *layers,
                                                 const char *table,
                                                 const char *id,
                                                 const char *field,
                                                 struct ModpackerValue **pack);

// The same for a file.
struct ModpackerError *modpacker_origin_of_file(const struct ModpackerLayers *layers,
                                                const char *path,
                                                struct ModpackerValue **pack);

// Lists what one mod has done and a later one undoes. Each has its `table`, `id`, `field` and
// `mods`, and a `message` for a log. `field` is null for a whole record, and `table` too for a file.
struct ModpackerError *modpacker_collisions(const struct ModpackerLayers *layers,
                                            struct ModpackerValue **collisions);

// What a map has under `key`, which the map still owns. It is never NULL: for anything that is
// not there, it is a value of the kind `MODPACKER_KIND_NULL`.
const struct ModpackerValue *modpacker_get(const struct ModpackerValue *map, const char *key);

// Frees a value that a function gave as its result.
void modpacker_value_free(struct ModpackerValue *value);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MODPACKER_H */
