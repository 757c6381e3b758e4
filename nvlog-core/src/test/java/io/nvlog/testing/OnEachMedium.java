package io.nvlog.testing;

import io.nvlog.Medium;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test on each medium that works without DAX. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
    value = Medium.class,
    names = {"FILE", "EMULATED_PMEM", "PAGE_CACHE"})
public @interface OnEachMedium {}
