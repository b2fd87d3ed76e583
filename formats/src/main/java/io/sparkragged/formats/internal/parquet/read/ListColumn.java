package io.sparkragged.formats.internal.parquet.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A list column, with any lists and structs inside it, that has the standard layout and exactly the
 * requested types.
 *
 * @param type the file's type, without the struct fields that are not requested
 */
record ListColumn(Type type, List<Leaf> leaves) {
  /** Keeps a level inside seven bits. */
  private static final int MAX_DEPTH = 32;

  @SuppressWarnings("deprecation")
  static final Set<Encoding> ENCODINGS =
      EnumSet.of(Encoding.PLAIN, Encoding.RLE, Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY);

  /** One Parquet column, and the lists and structs around it from the outermost inwards. */
  record Leaf(ColumnDescriptor descriptor, LeafType type, List<Parent> parents) {}

  /**
   * A list or a struct.
   *
   * @param presentLevel the definition level from which it is not NULL; from the next one a list is
   *     not empty
   * @param child the child vector that leads on to the leaf
   */
  record Parent(boolean isList, int presentLevel, int child) {}

  static boolean canRead(StructField field) {
    return field.dataType() instanceof ArrayType && canRead(field.dataType(), MAX_DEPTH);
  }

  private static boolean canRead(DataType type, int depthLeft) {
    if (type instanceof ArrayType list) {
      return depthLeft > 0 && canRead(list.elementType(), depthLeft - 1);
    } else if (type instanceof StructType struct) {
      return depthLeft > 0
          && struct.length() > 0
          && Arrays.stream(struct.fields()).allMatch(f -> canRead(f.dataType(), depthLeft - 1));
    }
    return LeafType.canRead(type);
  }

  /** Returns empty if the column has a legacy layout, another type or another name. */
  static Optional<ListColumn> find(StructField field, MessageType schema, FileTimes times) {
    Matcher matcher = new Matcher(schema, times, new ArrayList<>());
    return Optional.ofNullable(matcher.field(field, schema, List.of(), List.of()))
        .map(type -> new ListColumn(type, matcher.leaves));
  }

  /** Walks a requested type and the file's together. Its methods return null where they differ. */
  private record Matcher(MessageType schema, FileTimes times, List<Leaf> leaves) {
    @Nullable Type field(
        StructField field, GroupType group, List<String> path, List<Parent> parents) {
      List<Type> named =
          group.getFields().stream()
              .filter(each -> each.getName().equalsIgnoreCase(field.name()))
              .toList();
      return named.size() == 1 && named.get(0).getName().equals(field.name())
          ? match(field.dataType(), named.get(0), path, parents)
          : null;
    }

    @Nullable Type match(DataType wanted, Type stored, List<String> outer, List<Parent> parents) {
      if (stored.isRepetition(Type.Repetition.REPEATED)) {
        return null;
      }
      List<String> path = append(outer, stored.getName());
      String[] names = path.toArray(String[]::new);
      int level = schema.getMaxDefinitionLevel(names);
      if (stored.isPrimitive()) {
        LeafType type = LeafType.of(stored.asPrimitiveType(), wanted, times);
        if (type == null) {
          return null;
        }
        leaves.add(new Leaf(schema.getColumnDescription(names), type, parents));
        return stored;
      }
      GroupType group = stored.asGroupType();
      if (wanted instanceof ArrayType list && isStandardList(group)) {
        GroupType entries = group.getType(0).asGroupType();
        Type element =
            match(
                list.elementType(),
                entries.getType(0),
                append(path, entries.getName()),
                append(parents, new Parent(true, level, 0)));
        return element == null ? null : group.withNewFields(entries.withNewFields(element));
      } else if (wanted instanceof StructType struct && group.getLogicalTypeAnnotation() == null) {
        List<Type> fields = new ArrayList<>();
        for (StructField field : struct.fields()) {
          Type found =
              field(field, group, path, append(parents, new Parent(false, level, fields.size())));
          if (found == null || fields.contains(found)) {
            return null;
          }
          fields.add(found);
        }
        return group.withNewFields(fields);
      }
      return null;
    }
  }

  private static <T> List<T> append(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  private static boolean isStandardList(GroupType list) {
    return LogicalTypeAnnotation.listType().equals(list.getLogicalTypeAnnotation())
        && list.getFieldCount() == 1
        && list.getType(0) instanceof GroupType entries
        && entries.getName().equals("list")
        && entries.isRepetition(Type.Repetition.REPEATED)
        && entries.getLogicalTypeAnnotation() == null
        && entries.getFieldCount() == 1;
  }
}
