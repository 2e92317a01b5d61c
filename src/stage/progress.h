/* One line of progress on standard error, if that is a terminal. */
#ifndef LOPE_STAGE_PROGRESS_H
#define LOPE_STAGE_PROGRESS_H

/* Shows "label [###   ] 3 of 7 unit", or "label 3 unit" for a total of 0. Cheap to call often. */
void progress_show(const char *label, double done, double total, const char *unit);

/* Erases the progress line. Call this before writing anything else. */
void progress_wipe(void);

#endif
