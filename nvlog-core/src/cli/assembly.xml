<?xml version="1.0" encoding="UTF-8"?>
<!-- nvlog-cli.jar: the tool, the library and picocli, for the class path. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>cli</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <!-- The modes are fixed, so that the builder's umask does not reach the jar. -->
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/cli-classes</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/cli-launcher</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <excludes>
        <exclude>module-info.class</exclude>
      </excludes>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <scope>test</scope>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>info.picocli:picocli</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>picocli/**</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
