//go:build unix && amd64 && cgo

// The compression function of SHA-256 (FIPS 180-4, 6.2.2), for one stream in each lane of a vector.

#include <immintrin.h>
#include <string.h>

#include "kernel.h"

typedef uint32_t vector __attribute__((vector_size(4 * LANES)));

// Each entry point compiles these again, for its own instructions.
#define INLINED static inline __attribute__((always_inline, target("avx2")))
#define UNROLLED _Pragma("GCC unroll 64")
#define ROTATE(x, n) ((x) >> (n) | (x) << (32 - (n)))

// load reads four big-endian words from each lane, and gives a vector for each word.
INLINED void load(vector words[4], const uint8_t *const data[LANES], size_t offset) {
	const __m256i reversed = _mm256_broadcastsi128_si256(_mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
	__m256i rows[4];
	UNROLLED for (int i = 0; i < 4; i++) {
		__m128i low = _mm_loadu_si128((const __m128i *)(data[i] + offset));
		__m128i high = _mm_loadu_si128((const __m128i *)(data[i + 4] + offset));
		rows[i] = _mm256_shuffle_epi8(_mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1), reversed);
	}
	__m256i front01 = _mm256_unpacklo_epi32(rows[0], rows[1]), front23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
	__m256i back01 = _mm256_unpackhi_epi32(rows[0], rows[1]), back23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
	words[0] = (vector)_mm256_unpacklo_epi64(front01, front23);
	words[1] = (vector)_mm256_unpackhi_epi64(front01, front23);
	words[2] = (vector)_mm256_unpacklo_epi64(back01, back23);
	words[3] = (vector)_mm256_unpackhi_epi64(back01, back23);
}

INLINED void compress(batch *work, size_t size) {
	vector state[8], w[16];
	memcpy(state, work->state, sizeof state);
	for (size_t offset = 0; offset < size; offset += 64) {
		UNROLLED for (int lane = 0; lane < LANES; lane++) {
			__builtin_prefetch(work->data[lane] + offset + 128);
		}
		UNROLLED for (int i = 0; i < 16; i += 4) {
			load(w + i, work->data, offset + 4 * i);
		}
		vector a = state[0], b = state[1], c = state[2], d = state[3];
		vector e = state[4], f = state[5], g = state[6], h = state[7];
		UNROLLED for (int i = 0; i < 64; i++) {
			if (i >= 16) {
				vector early = w[(i - 15) % 16], late = w[(i - 2) % 16];
				w[i % 16] += (ROTATE(early, 7) ^ ROTATE(early, 18) ^ early >> 3) + w[(i - 7) % 16] +
				             (ROTATE(late, 17) ^ ROTATE(late, 19) ^ late >> 10);
			}
			vector mixed = h + w[i % 16] + work->constants[i] + (ROTATE(e, 6) ^ ROTATE(e, 11) ^ ROTATE(e, 25)) + (g ^ (e & (f ^ g)));
			vector first = mixed + (ROTATE(a, 2) ^ ROTATE(a, 13) ^ ROTATE(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));
			h = g, g = f, f = e, e = d + mixed, d = c, c = b, b = a, a = first;
		}
		state[0] += a, state[1] += b, state[2] += c, state[3] += d;
		state[4] += e, state[5] += f, state[6] += g, state[7] += h;
	}
	memcpy(work->state, state, sizeof state);
}

__attribute__((target("avx2"))) void multisha_avx2(batch *work, size_t size) { compress(work, size); }

__attribute__((target("avx2,avx512f,avx512vl"))) void multisha_avx512(batch *work, size_t size) { compress(work, size); }
