// Gives the faulty disk to any program that preloads this library.
#include "tests/faults/faulty_disk.h"

[[gnu::constructor]] static void InstallAtLoad() { tictactoe::testing::InstallFaultyDisk(); }
