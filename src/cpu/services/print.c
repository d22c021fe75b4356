// printf and assert. Each argument of printf lies in a buffer at a multiple of its size, which is 4
// or 8 bytes. The text is held in the context until the host next waits for the device.
#include "base/guard.h"
#include "base/pages.h"
#include "cpu/launch/block.h"
#include "cpu/services/services.h"

#include <string.h>

enum { MAX_CONVERSION_LENGTH = 64, MAX_ARGUMENTS = 32 };

typedef struct Arguments {
    const char *buffer;
    size_t offset;
    int count;
} Arguments;

static uint64_t next_argument(Arguments *arguments, size_t size) {
    uint64_t value = 0;
    arguments->offset = round_up(arguments->offset, size) + size;
    if (arguments->buffer) memcpy(&value, arguments->buffer + arguments->offset - size, size);
    arguments->count++;
    return value;
}

// Copies a width or precision to `conversion`, taking it from the arguments if it is a star.
static const char *copy_number(const char *format, char *conversion, Arguments *arguments) {
    enum { MAX_DIGITS = 6 };
    if (*format != '*') {
        size_t length = strspn(format, "0123456789");
        strncat(conversion, format, MINIMUM(length, MAX_DIGITS));
        return format + length;
    }
    int number = (int)next_argument(arguments, sizeof number);
    char *end = conversion + strlen(conversion);
    if (number < 0 && end[-1] == '.')
        end[-1] = '\0';
    else
        snprintf(end, MAX_DIGITS + 2, "%d", number);
    return format + 1;
}

static void print_value(Output *text, const char *conversion, char type, bool is_wide,
                        Arguments *arguments) {
    if (strchr("fFeEgGaA", type)) {
        uint64_t bits = next_argument(arguments, sizeof bits);
        double value;
        memcpy(&value, &bits, sizeof value);
        output_format(text, conversion, value);
    } else if (type == 's') {
        const char *string = (const char *)next_argument(arguments, sizeof string);
        output_format(text, conversion, string ? string : "(null)");
    } else if (type == 'p') {
        output_format(text, conversion, (void *)next_argument(arguments, sizeof(void *)));
    } else if (is_wide) {
        output_format(text, conversion, (long long)next_argument(arguments, sizeof(long long)));
    } else {
        output_format(text, conversion, (int)next_argument(arguments, sizeof(int)));
    }
}

// `start` is at a percent sign. Returns the end of the conversion; an unknown one is printed as it
// stands.
static const char *print_conversion(Output *text, const char *start, Arguments *arguments) {
    enum { MAX_FLAGS = 8 };
    char conversion[MAX_CONVERSION_LENGTH] = "%";
    size_t flag_count = strspn(start + 1, "#0- +");
    strncat(conversion, start + 1, MINIMUM(flag_count, MAX_FLAGS));
    const char *at = copy_number(start + 1 + flag_count, conversion, arguments);
    if (*at == '.') at = copy_number(at + 1, strncat(conversion, at, 1), arguments);
    const char *size = at;
    at += strspn(at, "hlzjt");
    char type = *at;
    if (type) at++;

    if (type == '%') {
        output_add(text, "%", 1);
    } else if (!type || !strchr("cdiouxXpsfFeEgGaA", type) || arguments->count >= MAX_ARGUMENTS) {
        output_add(text, start, (size_t)(at - start));
    } else {
        bool is_integer = strchr("diouxX", type), is_wide = is_integer && strchr("lzjt", *size);
        size_t length = strlen(conversion);
        const char *prefix = is_wide                      ? "ll"
                             : is_integer && *size == 'h' ? (size[1] == 'h' ? "hh" : "h")
                                                          : "";
        snprintf(conversion + length, sizeof conversion - length, "%s%c", prefix, type);
        print_value(text, conversion, type, is_wide, arguments);
    }
    return at;
}

static int print(Output *text, const char *format, const char *buffer) {
    if (!format) return -1;
    Arguments arguments = {.buffer = buffer};
    while (*format) {
        size_t length = strcspn(format, "%");
        output_add(text, format, length);
        format += length;
        if (*format) format = print_conversion(text, format, &arguments);
    }
    return arguments.count;
}

static Output *begin_message(NativeBlock *block) {
    Output *message = &block_of(block)->worker->message;
    message->length = 0;
    return message;
}

// A GPU would overwrite the oldest text of a full buffer; here it is written out early instead.
static void post_message(Context *context, Output *destination, const Output *message) {
    device_lock();
    output_add(destination, message->bytes, message->length);
    if (destination->length > context->limits[CU_LIMIT_PRINTF_FIFO_SIZE]) context_flush(context);
    device_unlock();
}

DEFINE_SERVICE(printf) {
    Output *message = begin_message(block);
    EACH_LANE (lane, mask)
        rows[0][lane] =
            (uint32_t)print(message, (const char *)rows[0][lane], (const char *)rows[1][lane]);
    Context *context = block_of(block)->task->context;
    post_message(context, &context->output, message);
}

DEFINE_SERVICE(assert) {
    Output *message = begin_message(block);
    const uint32_t *index = block->block_index, *size = block->block_size;
    EACH_LANE (lane, mask) {
        uint32_t thread = first_thread + lane;
        output_format(
            message, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
            (const char *)rows[1][lane], (unsigned)rows[2][lane], (const char *)rows[3][lane],
            index[0], index[1], index[2], thread % size[0], thread / size[0] % size[1],
            thread / size[0] / size[1], (const char *)rows[0][lane]);
    }
    Context *context = block_of(block)->task->context;
    post_message(context, &context->errors, message);
    guard_abandon(CUDA_ERROR_ASSERT);
}
