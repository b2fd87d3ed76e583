package io.sparkragged.kernels.internal.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float4Vector;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class FloatAdderTest {
  @Test
  void vectorsAddLikeThePlainLoop() {
    Assumptions.assumeFalse(FloatAdder.FASTEST.equals(FloatAdder.PLAIN), "no wide vectors here");
    Random random = new Random(1);
    try (BufferAllocator allocator = new RootAllocator();
        Float4Vector vector = new Float4Vector("floats", allocator)) {
      for (int i = 0; i < 198; i++) {
        vector.setSafe(i, Float.intBitsToFloat(random.nextInt()));
      }
      vector.setValueCount(198);
      Column floats = new Column(vector);
      for (int count = 0; count < 100; count++) {
        double[] expected = random.doubles(200).toArray();
        double[] actual = expected.clone();
        FloatAdder.PLAIN.add(expected, 3, floats, count, count);
        FloatAdder.FASTEST.add(actual, 3, floats, count, count);
        assertThat(Arrays.toString(actual)).isEqualTo(Arrays.toString(expected));

        float[] heap = new float[198];
        IntStream.range(0, heap.length).forEach(i -> heap[i] = random.nextFloat());
        int[] starts = random.ints(5, 0, 99).toArray();
        double[] factors = random.doubles(5).toArray();
        double[] plainSums = random.doubles(count).toArray();
        double[] fastSums = plainSums.clone();
        FloatAdder.PLAIN.addScaled(plainSums, heap, starts, factors, count % 6);
        FloatAdder.FASTEST.addScaled(fastSums, heap, starts, factors, count % 6);
        assertThat(fastSums).isEqualTo(plainSums);
      }
    }
  }
}
