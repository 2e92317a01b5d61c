/* What a fragment of C in the manual may use without declaring it. */
#include <lope/lope.h>
#include <lope/script.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern lope_world *world;
extern lope_script *script;
extern lope_mover mover, player, horse;
extern lope_camera camera;
extern lope_error error;
extern lope_vec stick;
extern double seconds_since_last_frame;
extern const char *bytes;
extern size_t size;

void play_thud(double speed);
void draw(lope_pose pose);
