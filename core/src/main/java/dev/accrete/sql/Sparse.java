package dev.accrete.sql;

/**
 * An array of which only some elements are kept. Element i is the value at {@code newest - i}.
 *
 * @param places a column of {@linkplain Dialect#gather gathered} integers, none above {@code
 *     newest}; if it is NULL, there are no values
 * @param values a column of the values that were gathered with them
 * @param bits a column in which bit i, of {@link #BITS}, says whether element i has a value
 */
public record Sparse(String places, String values, String bits, long newest, int length) {
  /** How many bits of a 64-bit integer can be used without making it negative. */
  public static final int BITS = 63;
}
