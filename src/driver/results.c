#include "driver/results.h"

const char *result_name(CUresult result) {
    switch (result) {
#define HEDDLE_RESULT(name, value, text)                                                           \
    case name: return #name;
#include <heddle/driver/results.def>
    }
    return NULL;
}

const char *result_text(CUresult result) {
    switch (result) {
#define HEDDLE_RESULT(name, value, text)                                                           \
    case name: return text;
#include <heddle/driver/results.def>
    }
    return NULL;
}

CUresult result_give_string(const char **place, const char *string) {
    if (place) *place = string;
    return place && string ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
