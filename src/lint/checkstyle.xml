<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">

<!--
  Faults and names only: layout belongs to google-java-format.
  To waive a rule, give the reason and write @SuppressWarnings("checkstyle:RuleName").
-->
<module name="Checker">
  <module name="SuppressWarningsFilter"/>
  <module name="FileLength">
    <property name="max" value="600"/>
  </module>

  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>

    <!-- Likely bugs -->
    <module name="CovariantEquals"/>
    <module name="EmptyCatchBlock"/> <!-- a comment that gives the reason is enough -->
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="NeedBraces"/>
    <module name="NoFinalizer"/>
    <module name="StringLiteralEquality"/>
    <module name="UpperEll"/>

    <!-- Dead weight -->
    <module name="AvoidStarImport"/>
    <module name="RedundantImport"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>

    <!-- Shape -->
    <module name="ArrayTypeStyle"/>
    <module name="InvalidJavadocPosition"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
      <property name="countEmpty" value="false"/>
    </module>
    <module name="ModifierOrder"/>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>

    <!-- Names -->
    <module name="LocalVariableName">
      <property name="format" value="^([a-z][a-zA-Z0-9]*|_)$"/>
    </module>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="PackageName"/>
    <module name="ParameterName"/>
    <module name="TypeName"/>

    <!-- Internals of the JDK, and the wrong one of two libraries -->
    <module name="IllegalImport">
      <property name="illegalPkgs" value="sun, jdk.internal, junit.framework"/>
    </module>
  </module>
</module>
