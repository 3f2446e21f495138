; Installs for one user, with no administrator. make_packages.sh defines VERSION, FOLDER, REMOVALS and OUTPUT.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name JoinWatch
OutFile "${OUTPUT}"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\JoinWatch"
!define FILE_TYPE "Software\Classes\JoinWatch.Recording"
InstallDir "$LOCALAPPDATA\Programs\JoinWatch"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include MUI2.nsh
!define MUI_ICON joinwatch.ico
!define MUI_UNICON joinwatch.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\joinwatch.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

; Skipping a file that a running JoinWatch holds would leave parts of two versions.
AllowSkipFiles off

Section
    SetOutPath "$INSTDIR"
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    SetOutPath "$PROFILE" ; Where the shortcuts start.
    CreateShortcut "$SMPROGRAMS\JoinWatch.lnk" "$INSTDIR\joinwatch.exe"
    CreateShortcut "$SMPROGRAMS\JoinWatch Command Prompt.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'

    WriteRegStr HKCU "Software\Classes\.jwrec" "" JoinWatch.Recording
    WriteRegStr HKCU "${FILE_TYPE}" "" "JoinWatch recording"
    WriteRegStr HKCU "${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\joinwatch.exe"
    WriteRegStr HKCU "${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\joinwatch.exe" "%1"'

    WriteRegStr HKCU "${ENTRY}" DisplayName JoinWatch
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\joinwatch.exe"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

; It removes only what it installed. Pipelines, recordings and saved passwords stay.
Section Uninstall
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\JoinWatch.lnk"
    Delete "$SMPROGRAMS\JoinWatch Command Prompt.lnk"
    DeleteRegKey HKCU "Software\Classes\.jwrec"
    DeleteRegKey HKCU "${FILE_TYPE}"
    DeleteRegKey HKCU "${ENTRY}"
SectionEnd
