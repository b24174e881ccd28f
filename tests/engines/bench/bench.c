// Prints how many milliseconds it takes to open a pack and read a record, each time that it is done.
#define _POSIX_C_SOURCE 200809L
#include <modpacker.h>
#include <stdio.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

int main(int count, char **args) {
  for (int time = 0; time < 21; time++) {
    ModpackerLayers *layers;
    ModpackerValue *record;
    double started = now();
    if (count != 5 || modpacker_open(args[2], &layers) || modpacker_record(layers, args[3], args[4], &record)) return 1;

    printf("%f ", now() - started);
    modpacker_value_free(record);
    modpacker_close(layers);
  }
  return 0;
}
