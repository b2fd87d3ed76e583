package io.sparkragged.formats.internal.parquet.read;

import io.sparkragged.bridge.internal.convert.Types;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * A column of nested lists that has the standard layout and exactly the requested type.
 *
 * @param presentLevels for each depth, the definition level from which a list is not NULL; from the
 *     next one it is not empty
 */
record ListColumn(Type type, ColumnDescriptor leaf, List<Integer> presentLevels) {
  /** Keeps a level inside seven bits. */
  private static final int MAX_DEPTH = 32;

  @SuppressWarnings("deprecation")
  static final Set<Encoding> ENCODINGS =
      EnumSet.of(Encoding.PLAIN, Encoding.RLE, Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY);

  private static final Map<DataType, PrimitiveTypeName> LEAVES =
      Map.of(
          DataTypes.IntegerType, PrimitiveTypeName.INT32,
          DataTypes.LongType, PrimitiveTypeName.INT64,
          DataTypes.FloatType, PrimitiveTypeName.FLOAT,
          DataTypes.DoubleType, PrimitiveTypeName.DOUBLE,
          DataTypes.StringType, PrimitiveTypeName.BINARY);

  static boolean canRead(StructField field) {
    int depth = Types.depth(field.dataType());
    return depth > 0 && depth <= MAX_DEPTH && LEAVES.containsKey(Types.leaf(field.dataType()));
  }

  /** Returns empty if the column has a legacy layout, another type or another name. */
  static Optional<ListColumn> find(StructField field, MessageType schema) {
    List<Type> named =
        schema.getFields().stream()
            .filter(each -> each.getName().equalsIgnoreCase(field.name()))
            .toList();
    if (named.size() != 1 || !named.get(0).getName().equals(field.name())) {
      return Optional.empty();
    }
    List<Integer> presentLevels = new ArrayList<>();
    int level = 0;
    Type type = named.get(0);
    for (int depth = 0; depth < Types.depth(field.dataType()); depth++) {
      if (!isStandardList(type)) {
        return Optional.empty();
      }
      level += type.isRepetition(Type.Repetition.OPTIONAL) ? 1 : 0;
      presentLevels.add(level++);
      type = type.asGroupType().getType(0).asGroupType().getType(0);
    }
    if (!type.isPrimitive()
        || type.isRepetition(Type.Repetition.REPEATED)
        || !holds(type.asPrimitiveType(), Types.leaf(field.dataType()))) {
      return Optional.empty();
    }
    ColumnDescriptor leaf = new MessageType(schema.getName(), named.get(0)).getColumns().get(0);
    return Optional.of(new ListColumn(named.get(0), leaf, presentLevels));
  }

  private static boolean isStandardList(Type type) {
    return type instanceof GroupType list
        && !list.isRepetition(Type.Repetition.REPEATED)
        && LogicalTypeAnnotation.listType().equals(list.getLogicalTypeAnnotation())
        && list.getFieldCount() == 1
        && list.getType(0) instanceof GroupType entries
        && entries.getName().equals("list")
        && entries.isRepetition(Type.Repetition.REPEATED)
        && entries.getLogicalTypeAnnotation() == null
        && entries.getFieldCount() == 1;
  }

  private static boolean holds(PrimitiveType stored, DataType wanted) {
    LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
    return stored.getPrimitiveTypeName() == LEAVES.get(wanted)
        && (annotation == null
            || annotation.equals(LogicalTypeAnnotation.stringType())
            || (annotation instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
                && integer.isSigned()));
  }
}
