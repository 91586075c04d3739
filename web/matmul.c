/* A matrix product with WebAssembly's SIMD. Pyodide's NumPy has no BLAS, and is too slow for the
   network that reads pictures. */

typedef float Quad __attribute__((vector_size(16), aligned(4)));

/* out = left @ right, for arrays in C order. `rows` is a multiple of 4, and `cols` of 8. */
__attribute__((visibility("default"))) void
multiply(const float *left, const float *right, float *out, int rows, int inner, int cols) {
  for (int row = 0; row < rows; row += 4) {
    for (int col = 0; col < cols; col += 8) {
      Quad sums[4][2] = {0};
      for (int k = 0; k < inner; k++) {
        const Quad *across = (const Quad *)(right + k * cols + col);
        for (int i = 0; i < 4; i++)
          for (int j = 0; j < 2; j++) sums[i][j] += left[(row + i) * inner + k] * across[j];
      }
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 2; j++) ((Quad *)(out + (row + i) * cols + col))[j] = sums[i][j];
    }
  }
}
