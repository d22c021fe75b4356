#ifndef HEDDLE_CPU_MODULE_NAME_H
#define HEDDLE_CPU_MODULE_NAME_H

// The last identifier of a mangled name's scopes: "sum" in _ZN4math3sumIfEEvPT_. The driver does
// without the C++ library and its demangler.
const char *name_identifier(const char *name, int *length);

#endif
