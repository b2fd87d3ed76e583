package io.sparkragged.kernels.internal.move;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.testing.DirtyAllocator;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Vectors;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;

class BlocksTest {
  @Test
  void anyRowsOfAnyTypeComeBack() {
    Seeds.forEach(
        "blocks",
        random -> {
          Field type = random.anyType();
          List<Object> values = random.values(random.between(1, 80), type);
          BlockWriter writer = new BlockWriter();
          try (DirtyAllocator allocator = new DirtyAllocator();
              RootAllocator inputs = new RootAllocator();
              FieldVector source = Vectors.write(type, values, inputs, random);
              FieldVector target = type.createVector(allocator)) {
            BlockReader reader = new BlockReader(new Storage[] {new Storage(target)});
            for (int block = 0; block < 3; block++) {
              int[] rows = new int[random.between(1, 100)];
              Arrays.setAll(rows, i -> random.between(0, values.size() - 1));
              int from = random.between(0, rows.length - 1);
              reader.read(writer.write(new Column[] {new Column(source)}, rows, from, rows.length));
              assertThat(Vectors.read(target))
                  .isEqualTo(Arrays.stream(rows).skip(from).mapToObj(values::get).toList());
            }
          }
        });
  }
}
