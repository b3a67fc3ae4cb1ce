#include <stddef.h>
#include <stdint.h>

enum { LANES = 8 };

typedef struct {
	uint32_t constants[64];
	uint32_t state[8][LANES];
	const uint8_t *data[LANES];
} batch;

// These advance the state of each lane by size bytes of its data, which are whole blocks.
void multisha_avx2(batch *work, size_t size);
void multisha_avx512(batch *work, size_t size);
