//! What a host may lack, so that a view can be tried as a lesser host would run it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Request;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Capability {
    ServerTools,
    ServerResources,
    OpenLinks,
    DownloadFile,
    Message,
    UpdateModelContext,
    Sampling,
    ViewState,
    /// Every display mode but `inline`.
    DisplayModes,
    /// The style variables.
    Styles,
}

impl Capability {
    pub(crate) fn needed_by(request: &Request) -> Option<Self> {
        Some(match request {
            Request::CallTool { .. } | Request::ListTools => Self::ServerTools,
            Request::Read { .. } | Request::Subscribe { .. } | Request::Unsubscribe { .. } => {
                Self::ServerResources
            }
            Request::OpenLink { .. } => Self::OpenLinks,
            Request::Download { .. } => Self::DownloadFile,
            Request::Message { .. } => Self::Message,
            Request::UpdateModelContext { .. } => Self::UpdateModelContext,
            Request::Sample { .. } => Self::Sampling,
            Request::SetViewState { .. } => Self::ViewState,
            // It is answered with the mode that the view stays in.
            Request::DisplayMode { .. } => return None,
        })
    }
}
