package io.sparkragged.kernels.testing;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Arrow types, each as a nullable field. */
public final class Types {
  public static final Field BYTE = scalar(new ArrowType.Int(8, true));
  public static final Field SHORT = scalar(new ArrowType.Int(16, true));
  public static final Field INT = scalar(new ArrowType.Int(32, true));
  public static final Field LONG = scalar(new ArrowType.Int(64, true));
  public static final Field FLOAT =
      scalar(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
  public static final Field DOUBLE =
      scalar(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
  public static final Field BOOLEAN = scalar(ArrowType.Bool.INSTANCE);
  public static final Field STRING = scalar(ArrowType.Utf8.INSTANCE);
  public static final Field BINARY = scalar(ArrowType.Binary.INSTANCE);
  public static final Field DECIMAL = scalar(new ArrowType.Decimal(38, 2, 128));
  public static final Field NULL = scalar(ArrowType.Null.INSTANCE);

  private Types() {}

  public static Field list(Field element) {
    return nested(ArrowType.List.INSTANCE, List.of(named("element", element)));
  }

  public static Field lists(int depth, Field element) {
    return depth == 0 ? element : list(lists(depth - 1, element));
  }

  public static Field struct(List<String> names, Field... types) {
    return nested(
        ArrowType.Struct.INSTANCE,
        IntStream.range(0, types.length).mapToObj(i -> named(names.get(i), types[i])).toList());
  }

  public static Field map(Field key, Field value) {
    List<Field> pair = List.of(Field.notNullable("key", key.getType()), named("value", value));
    return nested(
        new ArrowType.Map(false),
        List.of(new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), pair)));
  }

  /** Returns the type of a list's elements. */
  public static Field element(Field list) {
    return list.getChildren().get(0);
  }

  /** Spells out a type without the names of list elements, on which Arrow releases differ. */
  static String describe(Field type) {
    boolean isStruct = type.getType() instanceof ArrowType.Struct;
    List<String> children =
        type.getChildren().stream()
            .map(child -> (isStruct ? child.getName() + ": " : "") + describe(child))
            .toList();
    return type.getType() + (children.isEmpty() ? "" : children.toString());
  }

  private static Field scalar(ArrowType type) {
    return nested(type, List.of());
  }

  private static Field nested(ArrowType type, List<Field> children) {
    return new Field("column", FieldType.nullable(type), children);
  }

  private static Field named(String name, Field type) {
    return new Field(name, type.getFieldType(), type.getChildren());
  }
}
