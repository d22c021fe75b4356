// The forms in which a profile is given.
#ifndef HEDDLE_TOOLS_PROFILE_REPORTS_H
#define HEDDLE_TOOLS_PROFILE_REPORTS_H

#include "tools/common/terminal.h"
#include "tools/profile/advice.h"

typedef struct TextStyle {
    const Palette *colours;
    unsigned width; // 0 if lines may have any length
    bool shows_all;
} TextStyle;

// The advice, and then a table for each kernel.
void write_text_report(Text *text, Profile *profile, const AdviceList *advice, TextStyle style);

bool write_json_report(const Profile *profile, const char *path, Error *error);
// An LCOV tracefile of the user's device code, in all the profile's modules.
void write_coverage(Text *text, const Profile *profile);
bool write_page(Profile *profile, const AdviceList *advice, const char *title, const char *path,
                Error *error);

#endif
