#pragma once

#define WORK_PERCENT 100
#define FAULTS ""
