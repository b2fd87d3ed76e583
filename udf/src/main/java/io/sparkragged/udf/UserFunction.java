package io.sparkragged.udf;

import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A user's function, with names and types that have been checked. */
record UserFunction(
    String name,
    StructType parameters,
    DataType resultType,
    SerializedCode code,
    boolean isDeterministic)
    implements Serializable {

  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

  static UserFunction of(
      String name, StructType parameters, DataType resultType, ArrowFunction code) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "the name '" + name + "' must be letters, digits and underscores, with no digit first");
    }
    if (parameters.isEmpty()) {
      throw new IllegalArgumentException(name + ": a function needs at least one parameter");
    }
    StructType lowerCase = new StructType();
    for (StructField parameter : parameters.fields()) {
      String parameterName = parameter.name().toLowerCase(Locale.ROOT);
      if (List.of(lowerCase.fieldNames()).contains(parameterName)) {
        throw new IllegalArgumentException(name + ": two parameters are called " + parameterName);
      }
      UserTypes.checkSupported(name + ": " + parameterName, parameter.dataType());
      lowerCase = lowerCase.add(parameterName, parameter.dataType().asNullable());
    }
    UserTypes.checkSupported(name + ": the result", resultType);
    return new UserFunction(name, lowerCase, resultType, new SerializedCode(name, code), true);
  }

  UserFunction asNondeterministic() {
    return new UserFunction(name, parameters, resultType, code, false);
  }

  UnboundFunction definition() {
    String types =
        Arrays.stream(parameters.fields())
            .map(parameter -> parameter.dataType().catalogString())
            .collect(Collectors.joining(", "));
    return new UnboundFunction(
        name,
        Arrays.stream(parameters.fieldNames()).map(Parameter::column).toList(),
        "A vectorized UDF from (" + types + ") to " + resultType.catalogString() + ".",
        List.of(),
        this::bind);
  }

  private BoundFunction bind(Arguments arguments) {
    for (StructField parameter : parameters.fields()) {
      if (!UserTypes.widens(arguments.type(parameter.name()), parameter.dataType())) {
        throw arguments.wrongType(parameter.name(), parameter.dataType().simpleString());
      }
      arguments.cast(parameter.name(), parameter.dataType());
    }
    return BoundFunction.of(resultType, new UserKernel(this));
  }
}
