package io.sparkragged.kernels.internal.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class FloatAdderTest {
  @Test
  void vectorsAddLikeThePlainLoop() {
    Assumptions.assumeFalse(FloatAdder.FASTEST.equals(FloatAdder.PLAIN), "no wide vectors here");
    Random random = new Random(1);
    float[] floats = new float[200];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = Float.intBitsToFloat(random.nextInt());
    }
    for (int count = 0; count < 100; count++) {
      double[] expected = random.doubles(200).toArray();
      double[] actual = expected.clone();
      FloatAdder.PLAIN.add(expected, 3, floats, count, count);
      FloatAdder.FASTEST.add(actual, 3, floats, count, count);
      assertThat(Arrays.toString(actual)).isEqualTo(Arrays.toString(expected));
    }
  }
}
