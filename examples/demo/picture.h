// Shows a picture in a terminal, and saves it as a PNG file.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string>

struct Picture {
    int width, height;
    const uchar3 *pixels;
};

inline void append_big_endian(std::string &bytes, uint32_t word) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes += char(word >> shift);
}

// `chunk` is a name of four letters, then the data.
inline void append_chunk(std::string &file, const std::string &chunk) {
    uint32_t checksum = ~0u;
    for (uint8_t byte : chunk) {
        checksum ^= byte;
        for (int bit = 0; bit < 8; bit++) checksum = checksum >> 1 ^ (checksum & 1) * 0xedb88320;
    }
    append_big_endian(file, chunk.size() - 4);
    file += chunk;
    append_big_endian(file, ~checksum);
}

// Each row is a block of the zlib stream, stored without compression.
inline std::string stored_rows(const Picture &picture) {
    std::string stream = "\x78\x01";
    uint32_t sum = 1, sum_of_sums = 0;
    for (int y = 0; y < picture.height; y++) {
        std::string row(1, '\0');
        row.append((const char *)(picture.pixels + y * picture.width), 3 * picture.width);
        size_t size = row.size();
        stream +=
            {y == picture.height - 1, char(size), char(size >> 8), char(~size), char(~size >> 8)};
        stream += row;
        for (uint8_t byte : row) {
            sum = (sum + byte) % 65521;
            sum_of_sums = (sum_of_sums + sum) % 65521;
        }
    }
    append_big_endian(stream, sum_of_sums << 16 | sum);
    return stream;
}

inline bool save_png(const Picture &picture, const char *path) {
    std::string file = "\x89PNG\r\n\x1a\n", header = "IHDR";
    append_big_endian(header, picture.width);
    append_big_endian(header, picture.height);
    header += {8, 2, 0, 0, 0}; // 8 bits each of red, green and blue
    append_chunk(file, header);
    append_chunk(file, "IDAT" + stored_rows(picture));
    append_chunk(file, "IEND");

    FILE *stream = fopen(path, "wb");
    if (!stream) return false;
    bool written = fwrite(file.data(), file.size(), 1, stream) == 1;
    return fclose(stream) == 0 && written;
}

// A character is two squares of the picture: the upper in its own colour, the lower behind it.
inline void preview(const Picture &picture, int columns) {
    int side = (picture.width + columns - 1) / columns, area = side * side;
    auto set_color = [&](int layer, int left, int top) {
        int red = 0, green = 0, blue = 0;
        for (int i = 0; i < area; i++) {
            uchar3 pixel = picture.pixels[(top + i / side) * picture.width + left + i % side];
            red += pixel.x, green += pixel.y, blue += pixel.z;
        }
        printf("\x1b[%d;2;%d;%d;%dm", layer, red / area, green / area, blue / area);
    };
    for (int y = 0; y + 2 * side <= picture.height; y += 2 * side) {
        for (int x = 0; x + side <= picture.width; x += side) {
            set_color(38, x, y);
            set_color(48, x, y + side);
            fputs("▀", stdout);
        }
        puts("\x1b[0m");
    }
}
