#pragma once

#include "forms/tailor-side.h"
