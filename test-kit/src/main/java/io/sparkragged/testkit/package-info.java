/** JUnit 5 support for tests on a local SparkSession. */
@NullMarked
package io.sparkragged.testkit;

import org.jspecify.annotations.NullMarked;
