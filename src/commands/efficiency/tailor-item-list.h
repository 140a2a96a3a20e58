#pragma once

#include "commands/form-pair/tailor-item-list.h"
