/* The config file's key `gate`. */
#ifndef COVFOLD_CLI_CONFIG_GATE_H
#define COVFOLD_CLI_CONFIG_GATE_H

#include "cli/config/entry.h"
#include "gate/rules.h"

bool config_read_gate(const struct entry *gate, struct gate_rules *rules, struct arena *arena);

#endif
