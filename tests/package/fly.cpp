#include "flight.h"

int main(int argc, char** argv) {
    return argc == 2 && fly_through_sample(argv[1]) ? 0 : 1;
}
