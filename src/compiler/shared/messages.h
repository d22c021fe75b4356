// How heddle-clang's messages reach the compiler driver.
#ifndef HEDDLE_COMPILER_MESSAGES_H
#define HEDDLE_COMPILER_MESSAGES_H

// Stands before each diagnostic with its notes, so that the driver can print just once what the
// host and device passes both say.
#define DIAGNOSTIC_SEPARATOR "\036"

#endif
