// Package winapi is the numbers of Windows, under the names that its headers
// give them, and the way to its libraries. A test checks each number against mingw-w64's headers.
package winapi

// The classes and interfaces of UI Automation.
const (
	CLSID_CUIAutomation                    = "{FF48DBA4-60EF-4201-AA87-54103EEF594E}"
	CLSID_CUIAutomation8                   = "{E22AD333-B25F-460C-83D0-0581107395C9}"
	IID_IUIAutomation                      = "{30CBE57D-D9D0-452A-AB13-7AC5AC4825EE}"
	IID_IUIAutomationExpandCollapsePattern = "{619BE086-1F4E-4EE4-BAFA-210128738730}"
	IID_IUIAutomationGridPattern           = "{414C3CDC-856B-4F5B-8538-3131C6302550}"
	IID_IUIAutomationInvokePattern         = "{FB377FBE-8EA6-46D5-9C73-6499642D3059}"
	IID_IUIAutomationRangeValuePattern     = "{59213F4F-7346-49E5-B120-80555987A148}"
	IID_IUIAutomationScrollItemPattern     = "{B488300F-D015-4F19-9C29-BB595E3645EF}"
	IID_IUIAutomationScrollPattern         = "{88F4D42A-E881-459D-A77C-73BBBB7E02DC}"
	IID_IUIAutomationSelectionItemPattern  = "{A8EFA66A-0FDA-421A-9194-38021F3578EA}"
	IID_IUIAutomationTextPattern           = "{32EBA289-3583-42C9-9C59-3B6D9A1E9B6A}"
	IID_IUIAutomationTogglePattern         = "{94CF8058-9B8D-4AB9-8BFD-4CD0A33C8C70}"
	IID_IUIAutomationValuePattern          = "{A94CD8B1-0844-4CD6-9D2D-640537AB39E9}"
)

// The place of each method in its interface's table.
const (
	IUIAutomation_ElementFromHandleBuildCache     = 10
	IUIAutomation_CreateCacheRequest              = 20
	IUIAutomationCacheRequest_AddProperty         = 3
	IUIAutomationCacheRequest_put_TreeScope       = 7
	IUIAutomationElement_SetFocus                 = 3
	IUIAutomationElement_BuildUpdatedCache        = 9
	IUIAutomationElement_GetCachedPropertyValue   = 12
	IUIAutomationElement_GetCurrentPatternAs      = 14
	IUIAutomationElement_GetCachedChildren        = 19
	IUIAutomationElementArray_get_Length          = 3
	IUIAutomationElementArray_GetElement          = 4
	IUIAutomationExpandCollapsePattern_Expand     = 3
	IUIAutomationExpandCollapsePattern_Collapse   = 4
	IUIAutomationGridPattern_GetItem              = 3
	IUIAutomationInvokePattern_Invoke             = 3
	IUIAutomationRangeValuePattern_SetValue       = 3
	IUIAutomationScrollItemPattern_ScrollIntoView = 3
	IUIAutomationScrollPattern_SetScrollPercent   = 4
	IUIAutomationSelectionItemPattern_Select      = 3
	IUIAutomationTextPattern_get_DocumentRange    = 7
	IUIAutomationTextRange_GetText                = 12
	IUIAutomationTogglePattern_Toggle             = 3
	IUIAutomationValuePattern_SetValue            = 3
	IUnknown_Release                              = 2
)

// Properties, patterns, control types and values.
const (
	E_NOTIMPL                                       = 0x80004001
	E_POINTER                                       = 0x80004003
	ExpandCollapseState_Collapsed                   = 0
	ExpandCollapseState_LeafNode                    = 3
	ToggleState_Indeterminate                       = 2
	ToggleState_Off                                 = 0
	ToggleState_On                                  = 1
	TreeScope_Element                               = 1
	TreeScope_Subtree                               = 7
	UIA_AutomationIdPropertyId                      = 30011
	UIA_BoundingRectanglePropertyId                 = 30001
	UIA_ButtonControlTypeId                         = 50000
	UIA_CheckBoxControlTypeId                       = 50002
	UIA_ClassNamePropertyId                         = 30012
	UIA_ComboBoxControlTypeId                       = 50003
	UIA_ControlTypePropertyId                       = 30003
	UIA_DataGridControlTypeId                       = 50028
	UIA_DataItemControlTypeId                       = 50029
	UIA_DocumentControlTypeId                       = 50030
	UIA_E_ELEMENTNOTENABLED                         = 0x80040200
	UIA_EditControlTypeId                           = 50004
	UIA_ExpandCollapseExpandCollapseStatePropertyId = 30070
	UIA_ExpandCollapsePatternId                     = 10005
	UIA_GridColumnCountPropertyId                   = 30063
	UIA_GridPatternId                               = 10006
	UIA_GridRowCountPropertyId                      = 30062
	UIA_GroupControlTypeId                          = 50026
	UIA_FrameworkIdPropertyId                       = 30024
	UIA_HasKeyboardFocusPropertyId                  = 30008
	UIA_HeaderControlTypeId                         = 50034
	UIA_HeaderItemControlTypeId                     = 50035
	UIA_HelpTextPropertyId                          = 30013
	UIA_HyperlinkControlTypeId                      = 50005
	UIA_ImageControlTypeId                          = 50006
	UIA_InvokePatternId                             = 10000
	UIA_IsEnabledPropertyId                         = 30010
	UIA_IsExpandCollapsePatternAvailablePropertyId  = 30028
	UIA_IsGridPatternAvailablePropertyId            = 30030
	UIA_IsInvokePatternAvailablePropertyId          = 30031
	UIA_IsOffscreenPropertyId                       = 30022
	UIA_IsPasswordPropertyId                        = 30019
	UIA_IsRangeValuePatternAvailablePropertyId      = 30033
	UIA_IsScrollItemPatternAvailablePropertyId      = 30035
	UIA_IsScrollPatternAvailablePropertyId          = 30034
	UIA_IsSelectionItemPatternAvailablePropertyId   = 30036
	UIA_IsTextPatternAvailablePropertyId            = 30040
	UIA_IsTogglePatternAvailablePropertyId          = 30041
	UIA_IsValuePatternAvailablePropertyId           = 30043
	UIA_ListControlTypeId                           = 50008
	UIA_ListItemControlTypeId                       = 50007
	UIA_MenuBarControlTypeId                        = 50010
	UIA_MenuControlTypeId                           = 50009
	UIA_MenuItemControlTypeId                       = 50011
	UIA_NamePropertyId                              = 30005
	UIA_NativeWindowHandlePropertyId                = 30020
	UIA_ProgressBarControlTypeId                    = 50012
	UIA_RadioButtonControlTypeId                    = 50013
	UIA_RangeValueMaximumPropertyId                 = 30050
	UIA_RangeValueMinimumPropertyId                 = 30049
	UIA_RangeValuePatternId                         = 10003
	UIA_RangeValueValuePropertyId                   = 30047
	UIA_RuntimeIdPropertyId                         = 30000
	UIA_ScrollBarControlTypeId                      = 50014
	UIA_ScrollItemPatternId                         = 10017
	UIA_ScrollPatternId                             = 10004
	UIA_ScrollVerticalScrollPercentPropertyId       = 30055
	UIA_ScrollVerticalViewSizePropertyId            = 30056
	UIA_ScrollVerticallyScrollablePropertyId        = 30058
	UIA_SelectionCanSelectMultiplePropertyId        = 30060
	UIA_SelectionItemIsSelectedPropertyId           = 30079
	UIA_SelectionItemPatternId                      = 10010
	UIA_SeparatorControlTypeId                      = 50038
	UIA_SliderControlTypeId                         = 50015
	UIA_SpinnerControlTypeId                        = 50016
	UIA_SplitButtonControlTypeId                    = 50031
	UIA_StatusBarControlTypeId                      = 50017
	UIA_TabControlTypeId                            = 50018
	UIA_TabItemControlTypeId                        = 50019
	UIA_TableControlTypeId                          = 50036
	UIA_TextControlTypeId                           = 50020
	UIA_TextPatternId                               = 10014
	UIA_ThumbControlTypeId                          = 50027
	UIA_TitleBarControlTypeId                       = 50037
	UIA_TogglePatternId                             = 10015
	UIA_ToggleToggleStatePropertyId                 = 30086
	UIA_ToolBarControlTypeId                        = 50021
	UIA_ToolTipControlTypeId                        = 50022
	UIA_TreeControlTypeId                           = 50023
	UIA_TreeItemControlTypeId                       = 50024
	UIA_ValueIsReadOnlyPropertyId                   = 30046
	UIA_ValuePatternId                              = 10002
	UIA_ValueValuePropertyId                        = 30045
	UIA_WindowControlTypeId                         = 50032
	UIA_WindowIsModalPropertyId                     = 30077
	VT_ARRAY                                        = 0x2000
	VT_BOOL                                         = 11
	VT_BSTR                                         = 8
	VT_I4                                           = 3
	VT_R8                                           = 5
)
