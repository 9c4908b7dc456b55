/* A power of a dense integer matrix in FLINT's balls, on two threads.
 *
 *   peer least FILE EXPONENT DIGITS     the least precision at which every entry has so many digits
 *   peer print FILE EXPONENT DIGITS BITS     the entries, one on each line
 *   peer time FILE EXPONENT BITS        the milliseconds of arb_mat_pow_ui alone
 *
 * FILE holds the number of rows, and then the entries by rows.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <flint/arb.h>
#include <flint/arb_mat.h>

static slong n;
static ulong exponent;
static arb_mat_t matrix, power;

static void read_matrix(const char *path) {
    FILE *f = fopen(path, "r");
    if (!f || fscanf(f, "%ld", &n) != 1) exit(2);
    arb_mat_init(matrix, n, n);
    arb_mat_init(power, n, n);
    for (slong at = 0, value; at < n * n; at++) {
        if (fscanf(f, "%ld", &value) != 1) exit(2);
        arb_set_si(arb_mat_entry(matrix, at / n, at % n), value);
    }
}

/* The correct bits of the worst entry. */
static slong accuracy(slong bits) {
    slong worst = bits;
    arb_mat_pow_ui(power, matrix, exponent, bits);
    for (slong at = 0; at < n * n; at++)
        worst = FLINT_MIN(worst, arb_rel_accuracy_bits(arb_mat_entry(power, at / n, at % n)));
    return worst;
}

/* Fewer bits than these cannot give the digits, even of a number that starts with a one. */
static slong least_precision(slong digits) {
    slong needed = (digits - 1) * log2(10), bits = 2 * needed, found;
    while ((found = accuracy(bits)) <= 0) bits *= 2;
    bits += needed - found;
    while ((found = accuracy(bits)) < needed) bits += needed - found;
    return bits - (found - needed);
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
    if (argc < 5) return 2;
    flint_set_num_threads(2);
    read_matrix(argv[2]);
    exponent = strtoul(argv[3], NULL, 10);
    if (!strcmp(argv[1], "least")) {
        printf("%ld\n", least_precision(atol(argv[4])));
    } else if (!strcmp(argv[1], "time")) {
        /* A short call is timed again once the caches are warm. */
        double best = INFINITY, began = milliseconds();
        do {
            double start = milliseconds();
            arb_mat_pow_ui(power, matrix, exponent, atol(argv[4]));
            best = fmin(best, milliseconds() - start);
        } while (milliseconds() - began < 10);
        printf("%f\n", best);
    } else {
        arb_mat_pow_ui(power, matrix, exponent, atol(argv[5]));
        for (slong at = 0; at < n * n; at++)
            puts(arb_get_str(arb_mat_entry(power, at / n, at % n), atol(argv[4]), ARB_STR_NO_RADIUS));
    }
    return 0;
}
