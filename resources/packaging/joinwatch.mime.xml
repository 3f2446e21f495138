<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-joinwatch-recording">
    <comment>JoinWatch recording</comment>
    <comment xml:lang="zh_CN">JoinWatch 录制</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="joinwatch"/>
    <glob pattern="*.jwrec"/>
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="JWRC"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
