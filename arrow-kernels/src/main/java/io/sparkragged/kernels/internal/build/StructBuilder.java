package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Builds structs: append one entry to each field's builder, then call {@link #endStruct}. */
public final class StructBuilder implements Builder {
  private final Batch batch;
  private final List<String> names;
  private final Builder[] fields;
  private final Validity validity = new Validity();
  private int size;

  public StructBuilder(Batch batch, List<String> names, Builder... fields) {
    this.batch = batch;
    this.names = names;
    this.fields = fields;
  }

  public void endStruct() {
    size++;
    batch.charge(Footprint.structBytes(fields.length));
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void appendNull() {
    validity.setNull(size);
    for (Builder field : fields) {
      field.appendNull();
    }
    endStruct();
  }

  @Override
  public void truncate(int newSize) {
    size = newSize;
    validity.truncate(newSize);
    for (Builder field : fields) {
      field.truncate(newSize);
    }
  }

  @Override
  public long mostElementsSince(int first) {
    long most = (long) size - first;
    for (Builder field : fields) {
      most = Math.max(most, field.mostElementsSince(first));
    }
    return most;
  }

  @Override
  public Field field(String name) {
    List<Field> children = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      children.add(fields[i].field(names.get(i)));
    }
    return new Field(name, FieldType.nullable(ArrowType.Struct.INSTANCE), children);
  }

  @Override
  public void writeTo(Storage target) {
    target.allocate(Layout.STRUCT, 0, fields.length, size);
    validity.writeTo(target, size);
    for (int i = 0; i < fields.length; i++) {
      fields[i].writeTo(target.child(i));
    }
  }
}
