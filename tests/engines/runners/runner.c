// Carries out the commands in a file, and prints what `runner.rs` does. Then it tries what only C can get wrong.
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <inttypes.h>
#include <modpacker.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ModpackerLayers *layers;

static void print_text(const char *text, size_t length) {
  putchar('"');
  for (size_t at = 0; at < length; at++) {
    unsigned char byte = (unsigned char)text[at];
    printf(byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
  }
  putchar('"');
}

static void print_value(const ModpackerValue *value) {
  bool is_map = value->kind == MODPACKER_KIND_MAP;
  switch (value->kind) {
  case MODPACKER_KIND_NULL: printf("null"); break;
  case MODPACKER_KIND_BOOL: printf(value->integer ? "true" : "false"); break;
  case MODPACKER_KIND_INT: printf("%" PRId64, value->integer); break;
  case MODPACKER_KIND_FLOAT: printf("%.17g", value->number); break;
  case MODPACKER_KIND_TEXT: print_text(value->text, value->length); break;
  case MODPACKER_KIND_LIST:
  case MODPACKER_KIND_MAP:
    putchar(is_map ? '{' : '[');
    for (size_t at = 0; at < value->count; at++) {
      const ModpackerValue *item = &value->items[at];
      if (at > 0) putchar(',');
      if (is_map) {
        assert(modpacker_get(value, item->key) == item);
        print_text(item->key, item->key_length);
        putchar(':');
      }
      print_value(item);
    }
    putchar(is_map ? '}' : ']');
  }
}

// Opens the bytes of a file, or without `opened` adds them. Then it wipes them.
static ModpackerError *with_bytes(const char *path, ModpackerLayers **opened) {
  static uint8_t bytes[1 << 20];
  FILE *file = fopen(path, "rb");
  assert(file);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  ModpackerError *error = opened ? modpacker_open_bytes(bytes, size, opened) : modpacker_add_mod_bytes(layers, bytes, size);
  memset(bytes, 0, size);
  return error;
}

static ModpackerError *print_file(const char *path) {
  ModpackerFile *file;
  ModpackerError *error = modpacker_file_open(layers, path, &file);
  uint8_t buffer[5000];
  size_t count = sizeof buffer;
  uint64_t size = 0, sum = 0;

  while (!error && count == sizeof buffer) {
    error = modpacker_file_read(file, buffer, sizeof buffer, &count);
    for (size_t at = 0; at < count; at++) sum = (sum * 31 + buffer[at]) % 1000003;
    size += count;
  }
  if (!error) {
    assert(size == modpacker_file_size(file));
    printf("[%" PRIu64 ",%" PRIu64 "]", size, sum);
  }
  modpacker_file_close(file);
  return error;
}

static ModpackerError *print_animation(const char *id) {
  ModpackerAnimation *animation;
  ModpackerError *error = modpacker_animation(layers, id, &animation);
  if (error) return error;

  putchar('[');
  print_value(modpacker_animation_fields(animation));
  for (int tick = 0; tick < 8; tick++) printf(tick ? ",%zu" : ",[%zu", modpacker_animation_position_at(animation, tick * 60));
  printf("]]");
  modpacker_animation_free(animation);
  return NULL;
}

#define IS(command) (strcmp(words[0], command) == 0)

static ModpackerError *ask(const char **words, size_t count, ModpackerLayers **opened, ModpackerValue **value) {
  if (IS("open")) return modpacker_open(words[1], opened);
  if (IS("open_bytes")) return with_bytes(words[1], opened);
  if (IS("open_signed")) return modpacker_open_signed(words[1], words[2], opened);
  if (IS("add_mod")) return modpacker_add_mod(layers, words[1]);
  if (IS("add_mod_bytes")) return with_bytes(words[1], NULL);
  if (IS("add_signed_mod")) return modpacker_add_signed_mod(layers, words[1], words[2]);
  if (IS("add_mods")) return modpacker_add_mods(layers, words + 1, count - 1, value);
  if (IS("add_folder")) return modpacker_add_folder(layers, words[1], value);
  if (IS("set_language")) return modpacker_set_language(layers, count > 1 ? words[1] : "");
  if (IS("languages")) return modpacker_languages(layers, value);
  if (IS("packs")) return modpacker_packs(layers, value);
  if (IS("tables")) return modpacker_tables(layers, value);
  if (IS("paths")) return modpacker_paths(layers, value);
  if (IS("record")) return modpacker_record(layers, words[1], words[2], value);
  if (IS("records")) return modpacker_records(layers, words[1], value);
  if (IS("frame")) return modpacker_frame(layers, words[1], value);
  if (IS("origin_of_record")) return modpacker_origin_of_record(layers, words[1], words[2], value);
  if (IS("origin_of_field")) return modpacker_origin_of_field(layers, words[1], words[2], words[3], value);
  if (IS("origin_of_file")) return modpacker_origin_of_file(layers, words[1], value);
  if (IS("collisions")) return modpacker_collisions(layers, value);
  abort();
}

static ModpackerError *carry_out(const char **words, size_t count) {
  if (IS("file")) return print_file(words[1]);
  if (IS("animation")) return print_animation(words[1]);

  ModpackerLayers *opened = NULL;
  ModpackerValue *value = NULL;
  ModpackerError *error = ask(words, count, &opened, &value);
  if (opened) {
    modpacker_close(layers);
    layers = opened;
  }

  if (!error) print_value(value ? value : modpacker_get(NULL, NULL));
  modpacker_value_free(value);
  return error;
}

static void expect(ModpackerError *error, ModpackerErrorKind kind) {
  assert(error ? error->kind == kind : kind == 0);
  modpacker_error_free(error);
}

static void *read_while_mods_come(void *shared) {
  for (int round = 0; round < 30; round++) {
    ModpackerValue *frog;
    expect(modpacker_record(shared, "frogs", "bull", &frog), 0);
    int64_t hp = modpacker_get(frog, "hp")->integer, swim = modpacker_get(modpacker_get(frog, "stats"), "swim")->integer;
    assert((hp == 40 && swim == 2) || (hp == 50 && swim == 7));
    modpacker_value_free(frog);
  }
  return NULL;
}

static void share_between_threads(void) {
  ModpackerLayers *shared, *copy;
  expect(modpacker_open("Pond.pack", &shared), 0);
  expect(modpacker_clone(shared, &copy), 0);

  pthread_t threads[4];
  for (int at = 0; at < 4; at++) pthread_create(&threads[at], NULL, read_while_mods_come, shared);
  expect(modpacker_add_mod(shared, "Bog.pack"), 0);
  for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);

  // A copy has no later mod, and what has been read outlives its layers.
  ModpackerValue *frog;
  expect(modpacker_record(copy, "frogs", "bull", &frog), 0);
  modpacker_close(copy);
  modpacker_close(shared);
  assert(modpacker_get(frog, "hp")->integer == 40);
  assert(modpacker_get(modpacker_get(frog, "wings"), "left")->text[0] == 0);
  modpacker_value_free(frog);
}

static void give_bad_arguments(void) {
  ModpackerValue *value = (ModpackerValue *)layers;
  expect(modpacker_record(NULL, "frogs", "bull", &value), MODPACKER_ERROR_KIND_ARGUMENT);
  assert(value == NULL);
  expect(modpacker_record(layers, NULL, "bull", &value), MODPACKER_ERROR_KIND_ARGUMENT);
  expect(modpacker_record(layers, "frogs", "m\xe8re", &value), MODPACKER_ERROR_KIND_ARGUMENT);
  expect(modpacker_record(layers, "frogs", "bull", NULL), MODPACKER_ERROR_KIND_ARGUMENT);
  expect(modpacker_add_mod_bytes(layers, NULL, 5), MODPACKER_ERROR_KIND_ARGUMENT);
  expect(modpacker_add_signed_mod(layers, "Frost.pack", NULL), MODPACKER_ERROR_KIND_ARGUMENT);
}

int main(int argc, char **argv) {
  FILE *script = argc == 2 ? fopen(argv[1], "r") : NULL;
  if (!script) return 2;

  char line[500];
  while (fgets(line, sizeof line, script)) {
    const char *words[10] = {""};
    size_t count = 0;
    for (const char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n")) words[count++] = word;

    ModpackerError *error = carry_out(words, count);
    if (error) {
      printf("{\"error\":%d,\"message\":", (int)error->kind);
      print_text(error->message, strlen(error->message));
      putchar('}');
    }
    putchar('\n');
    modpacker_error_free(error);
  }
  fclose(script);

  share_between_threads();
  give_bad_arguments();
  modpacker_close(layers);
  return 0;
}
