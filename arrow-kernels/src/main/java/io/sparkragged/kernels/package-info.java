/**
 * Ragged tensor operations from Arrow vectors to Arrow vectors, which need no Spark. {@link
 * io.sparkragged.kernels.KernelContext} has the rules that they all follow.
 */
package io.sparkragged.kernels;
