package io.sparkragged.kernels.testing;

import static io.sparkragged.kernels.testing.Lists.map;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.KernelContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Field;

/** A kernel with the types of its arguments, run on plain rows that hold a value for each. */
public record Call(List<Field> types, Kernel kernel) {
  /** Calls the code under test. */
  public interface Kernel {
    FieldVector apply(Arguments arguments, KernelContext context);
  }

  /** The vectors of one batch. */
  public record Arguments(List<FieldVector> vectors) {
    public FieldVector get(int position) {
      return vectors.get(position);
    }

    public ListVector list(int position) {
      return (ListVector) get(position);
    }

    public StructVector struct(int position) {
      return (StructVector) get(position);
    }
  }

  public static Call of(Kernel kernel, Field... types) {
    return new Call(List.of(types), kernel);
  }

  /** Returns the result for a single row. */
  public Object on(Object... row) {
    return run(List.of(Lists.of(row)), context -> context).get(0);
  }

  /** Returns the results of a batch. */
  public List<Object> run(List<List<Object>> rows, UnaryOperator<KernelContext> options) {
    try (DirtyAllocator allocator = new DirtyAllocator();
        FieldVector result = apply(rows, options.apply(KernelContext.of(allocator)), null)) {
      return Vectors.read(result);
    }
  }

  /** Returns the kernel's vector, after closing the arguments, which it must have left alone. */
  public FieldVector apply(List<List<Object>> rows, KernelContext context, Generator junk) {
    try (RootAllocator allocator = new RootAllocator()) {
      List<FieldVector> vectors = new ArrayList<>();
      List<List<Object>> columns = new ArrayList<>();
      try {
        for (Field type : types) {
          List<Object> column = map(rows, row -> Lists.list(row).get(vectors.size()));
          columns.add(column);
          vectors.add(Vectors.write(type, column, allocator, junk));
        }
        FieldVector result = kernel.apply(new Arguments(vectors), context);
        assertThat(vectors.stream().map(Vectors::read).toList())
            .as("the arguments")
            .isEqualTo(columns);
        return result;
      } finally {
        vectors.forEach(FieldVector::close);
      }
    }
  }
}
