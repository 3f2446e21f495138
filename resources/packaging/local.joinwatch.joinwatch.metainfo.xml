<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The id must read as a reversed domain. The project owns none, and nobody can own one under .local. -->
  <id>local.joinwatch.joinwatch</id>
  <name>JoinWatch</name>
  <summary>Update rates and join fan-out between MySQL and OpenSearch</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      JoinWatch shows a DBA why search is stale. It reads the binlog of MySQL, counts how many documents each change to
      a joined table rewrites, and sets the rates against the sync limits of Alibaba Cloud OpenSearch.
    </p>
    <ul>
      <li>Looks back through the binlog to the job that caused a backlog</li>
      <li>Drafts the ticket that raises or caps the limit</li>
      <li>Exports screenshots, and saves incidents for a colleague to replay</li>
    </ul>
  </description>
  <launchable type="desktop-id">joinwatch.desktop</launchable>
  <provides>
    <binary>joinwatch</binary>
    <mediatype>application/x-joinwatch-recording</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
