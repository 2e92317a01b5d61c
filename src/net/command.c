#include "net/command.h"

/* No channel is larger, so that no sum of a few overflows. */
#define LARGEST_CHANNEL (INT64_C(1) << 30)

static int32_t in_steps(double value, double steps) {
    return (int32_t)floor(value * steps + 0.5);
}

static void put_vec(int32_t *channels, lope_vec v, double steps) {
    for (int axis = 0; axis < 3; axis++) channels[axis] = in_steps(vec_part(v, axis), steps);
}

static lope_vec get_vec(const int32_t *channels, double steps) {
    return (lope_vec){channels[0] / steps, channels[1] / steps, channels[2] / steps};
}

/* Only the tuned jump is sent. Any other would let a client choose its height, or jump in the
 * air. */
static bool jumps_as_tuned(const Input *input) {
    return input->jumps && !input->jump.in_air && input->jump.height == LOPE_TUNED;
}

Command lp_command_of(const Mover *mover, const Controls *controls) {
    const Input *input = &mover->controller.input;
    Command command = {
        {(int32_t)input->stick.push, jumps_as_tuned(input), mover->controller.wants_crouch}};
    if (input->stick.push != PUSH_NONE)
        put_vec(&command.channels[CHANNEL_MOVE], input->stick.move, MOVE_STEPS);
    put_vec(&command.channels[CHANNEL_LOOK], vec_unit(input->stick.look), LOOK_STEPS);
    for (size_t i = 0; i < controls->count; i++) {
        double value = mover_value(mover, controls->places[i]);
        command.channels[CHANNEL_NAMED + i] =
            in_steps(lp_clamp(value, -controls->limit, controls->limit), VALUE_STEPS);
    }
    return command;
}

void lp_command_apply(const Command *command, const Controls *controls, Mover *mover) {
    const int32_t *channels = command->channels;
    Input *input = &mover->controller.input;
    lope_vec look = get_vec(&channels[CHANNEL_LOOK], LOOK_STEPS);
    if (channels[CHANNEL_PUSH] == PUSH_MOVE || channels[CHANNEL_PUSH] == PUSH_BACK) {
        input->stick.push = (Push)channels[CHANNEL_PUSH];
        input->stick.move = vec_at_most(get_vec(&channels[CHANNEL_MOVE], MOVE_STEPS), 1);
    }
    if (!vec_is_zero(look)) input->stick.look = vec_unit(look);
    if (channels[CHANNEL_JUMP] && !input->jumps)
        input->jumps = true, input->jump = (Jump){false, LOPE_TUNED};
    lp_controller_crouch(&mover->controller, channels[CHANNEL_CROUCH] != 0);
    for (size_t i = 0; i < controls->count; i++) {
        double value = (double)channels[CHANNEL_NAMED + i] / VALUE_STEPS;
        mover_give_value(mover, controls->places[i],
                         lp_clamp(value, -controls->limit, controls->limit));
    }
    mover->controller.sensed = false;
}

/* ---- Bits, lowest first ---- */

typedef struct Bits {
    Writer *writer;
    Reader *reader;
    unsigned byte, count; /* `count` is the bits written to `byte`, or left in it to read */
} Bits;

static void put_bit(Bits *bits, unsigned bit) {
    bits->byte |= bit << bits->count;
    if (++bits->count < 8) return;
    write_whole(bits->writer, bits->byte, 1);
    bits->byte = bits->count = 0;
}

static unsigned get_bit(Bits *bits) {
    if (bits->count == 0) bits->byte = (unsigned)read_whole(bits->reader, 1), bits->count = 8;
    return bits->byte >> (8 - bits->count--) & 1;
}

/* Elias's gamma code of the zigzag plus 1: a zero for each bit under the top one, a one, and then
 * those bits. */
static void put_signed(Bits *bits, int64_t value) {
    uint64_t code = zigzag(value) + 1;
    int width = 0;
    for (; code >> (width + 1); width++) put_bit(bits, 0);
    put_bit(bits, 1);
    for (int i = 0; i < width; i++) put_bit(bits, code >> i & 1);
}

static int64_t get_signed(Bits *bits) {
    enum { WIDEST = 40 };
    int width = 0;
    while (width < WIDEST && !get_bit(bits)) width++;
    uint64_t code = UINT64_C(1) << width;
    for (int i = 0; i < width; i++) code |= (uint64_t)get_bit(bits) << i;
    return unzigzag(code - 1);
}

/* ---- Commands ---- */

/* Predicts a channel from its last two values, or from as many as there are. */
static int64_t expected(int64_t last, int64_t before_last, size_t index) {
    return index < 2 ? last : 2 * last - before_last;
}

static void put_channel(Bits *bits, const Command *const *commands, size_t count, int channel) {
    bool steady = true;
    for (size_t i = 1; i < count; i++)
        steady &= commands[i]->channels[channel] == commands[0]->channels[channel];
    put_bit(bits, steady);
    int64_t last = 0, before_last = 0;
    for (size_t i = 0; i < (steady ? 1 : count); i++) {
        int64_t value = commands[i]->channels[channel];
        put_signed(bits, value - expected(last, before_last, i));
        before_last = last;
        last = value;
    }
}

void lp_commands_write(Writer *writer, const Command *const *commands, size_t count) {
    uint64_t used = 0;
    for (size_t i = 0; i < count; i++) {
        for (int channel = 0; channel < MOST_CHANNELS; channel++)
            used |= (uint64_t)(commands[i]->channels[channel] != 0) << channel;
    }
    write_varint(writer, used);
    Bits bits = {.writer = writer};
    for (int channel = 0; used >> channel; channel++) {
        if (used >> channel & 1) put_channel(&bits, commands, count, channel);
    }
    while (bits.count > 0) put_bit(&bits, 0);
}

static bool get_channel(Bits *bits, Command *commands, size_t count, int channel) {
    bool steady = get_bit(bits);
    int64_t last = 0, before_last = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t value = steady && i > 0 ? last : expected(last, before_last, i) + get_signed(bits);
        if (value < -LARGEST_CHANNEL || value > LARGEST_CHANNEL) return false;
        commands[i].channels[channel] = (int32_t)value;
        before_last = last;
        last = value;
    }
    return true;
}

bool lp_commands_read(Source *source, const Controls *controls, Command *commands, size_t count) {
    uint64_t used = read_varint(&source->reader);
    Bits bits = {.reader = &source->reader};
    bool good = used >> (CHANNEL_NAMED + controls->count) == 0;
    memset(commands, 0, count * sizeof *commands);
    for (int channel = 0; good && used >> channel; channel++)
        good = !(used >> channel & 1) || get_channel(&bits, commands, count, channel);
    return source_holds(source, good, "an input is out of range");
}
