Attribute VB_Name = "Neurosheet"
' The buttons of a neurosheet workbook, for Excel and for LibreOffice Calc.
' They only pass a press on to the neurosheet that "neurosheet setup" has connected.
Option Explicit

Public Sub PressTrain()
    Press "train"
End Sub

Public Sub PressStop()
    Press "stop"
End Sub

Public Sub PressCheck()
    Press "check"
End Sub

Public Sub PressPredict()
    Press "predict"
End Sub

Public Sub PressSweep()
    Press "sweep"
End Sub

Public Sub PressBest()
    Press "best"
End Sub

Private Sub Press(ByVal action As String)
    If SentToCalc(action) Then Exit Sub
    If action = "stop" Then
        If Not WroteCell("neurosheet_stop", "STOP") Then
            Tell "Stop cannot write to its cell on this sheet, which is protected or was deleted."
        End If
    ElseIf HasXlwings() Then
        Call WroteCell("neurosheet_stop", "")
        Application.Run "xlwings.xlam!RunPython", "import neurosheet.hosts.excel as e; e.start('" & action & "')"
    Else
        TellMissing "The xlwings add-in", "Excel"
    End If
End Sub

' Excel compiles only the first branch. Calc ignores the directives, and runs both.
Private Function SentToCalc(ByVal action As String) As Boolean
#If Win32 Or Mac Then
    SentToCalc = False
#Else
    SentToCalc = True
    If GlobalScope.BasicLibraries.hasByName("NeurosheetCalc") Then
        GetProcessServiceManager().createInstance("com.sun.star.frame.DispatchHelper").executeDispatch _
            ThisComponent.CurrentController.Frame, "macro:///NeurosheetCalc.Buttons.Press(" & action & ")", "", 0, Array()
    Else
        TellMissing "The neurosheet extension", "LibreOffice"
    End If
#End If
End Function

' An add-in is not listed among the workbooks, but can be asked for by name.
Private Function HasXlwings() As Boolean
    On Error Resume Next
    HasXlwings = (Application.Workbooks("xlwings.xlam").Name <> "")
End Function

Private Function WroteCell(ByVal cellName As String, ByVal content As String) As Boolean
    On Error GoTo Failed
    ThisWorkbook.Names(cellName).RefersToRange.Value = content
    WroteCell = True
Failed:
End Function

Private Sub TellMissing(ByVal part As String, ByVal office As String)
    Tell part & " is not installed. Close " & office & ", run ""neurosheet setup"" in a terminal, then open this workbook again."
End Sub

Private Sub Tell(ByVal message As String)
    Call WroteCell("neurosheet_status", message)
    MsgBox message, vbExclamation, "neurosheet"
End Sub
