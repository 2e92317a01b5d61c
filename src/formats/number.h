/* Decimal numbers, read the same in every locale and with every C library. */
#ifndef LOPE_FORMATS_NUMBER_H
#define LOPE_FORMATS_NUMBER_H

/* Each reads a number at the start of a NUL-terminated text, and returns where it ends, or NULL if
 * there is none. */

/* "12", "-3" or "+7". One too large for a double becomes infinite. */
const char *lp_read_whole(const char *text, double *value);

/* Also "1.", ".5" and "2.5e-003". It is rounded correctly up to 15 digits and 22 decimal places,
 * and within a few last bits beyond. */
const char *lp_read_decimal(const char *text, double *value);

#endif
