/** Vectorized user-defined functions on Arrow. Start with {@link io.sparkragged.udf.ArrowUdf}. */
@NullMarked
package io.sparkragged.udf;

import org.jspecify.annotations.NullMarked;
