package dev.accrete.sql;

/**
 * An array of which only some elements are kept. Element i is the value at {@code newest - i}.
 *
 * @param places a column of {@linkplain Dialect#gather gathered} integers, none above {@code
 *     newest}; if it is NULL, there are no values
 * @param values a column of the values that were gathered with them
 */
public record Sparse(String places, String values, long newest, int length) {}
