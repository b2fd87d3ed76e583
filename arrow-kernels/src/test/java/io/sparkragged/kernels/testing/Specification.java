package io.sparkragged.kernels.testing;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * What a kernel must do for one choice of types and constants.
 *
 * @param rows makes a row of arguments, mostly good ones; the harness adds NULL arguments
 * @param reference gives a row's result, or throws a {@link Refusal}
 */
public record Specification(
    Call call,
    Field resultType,
    Supplier<List<Object>> rows,
    Function<List<Object>, Object> reference) {}
