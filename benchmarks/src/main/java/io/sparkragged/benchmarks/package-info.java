/** Measures the library against other ways to get the same results. */
@NullMarked
package io.sparkragged.benchmarks;

import org.jspecify.annotations.NullMarked;
