<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Only lists the projects, so that one run of Maven builds them all. None inherits from it. -->
  <groupId>io.nvlog.example</groupId>
  <artifactId>all</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>../narayana</module>
    <module>../raft</module>
    <module>jdbc</module>
    <module>kv-store</module>
    <module>outbox</module>
    <module>page-store</module>
  </modules>
</project>
