package io.sparkragged.rules;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.SQLUserDefinedType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** A user-defined type that is stored as a struct, as MLlib's vectors are. */
@SQLUserDefinedType(udt = Point.Type.class)
public record Point(int x, double y) {
  /** Tells Spark how a point is stored. */
  public static final class Type extends UserDefinedType<Point> {
    private static final long serialVersionUID = 1L;

    @Override
    public DataType sqlType() {
      return StructType.fromDDL("x int, y double");
    }

    @Override
    public Object serialize(Point point) {
      return new GenericInternalRow(new Object[] {point.x(), point.y()});
    }

    @Override
    public Point deserialize(Object stored) {
      InternalRow row = (InternalRow) stored;
      return new Point(row.getInt(0), row.getDouble(1));
    }

    @Override
    public Class<Point> userClass() {
      return Point.class;
    }
  }
}
