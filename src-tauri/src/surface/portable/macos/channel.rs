//! Carries text between Rust and the wrapper page, as `webkit` describes.

use std::cell::Cell;

use block2::RcBlock;
use objc2::{
    DefinedClass, MainThreadOnly, define_class, msg_send,
    rc::Retained,
    runtime::{AnyObject, NSObject, NSObjectProtocol, ProtocolObject},
};
use objc2_foundation::{NSDictionary, NSError, NSString, ns_string};
use objc2_web_kit::{
    WKContentWorld, WKScriptMessage, WKScriptMessageHandler, WKUserContentController, WKUserScript,
    WKUserScriptInjectionTime, WKWebView,
};

use crate::surface::{
    bridge::Call,
    life::WhenDone,
    webkit::{HANDLER, IN_PAGE, IN_WORLD, WORLD, body_calling},
};

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = Box<dyn Fn(String)>]
    struct Reader;

    unsafe impl NSObjectProtocol for Reader {}

    unsafe impl WKScriptMessageHandler for Reader {
        #[unsafe(method(userContentController:didReceiveScriptMessage:))]
        fn receive(&self, _: &WKUserContentController, message: &WKScriptMessage) {
            // SAFETY: it only reads.
            if let Ok(text) = unsafe { message.body() }.downcast::<NSString>() {
                self.ivars()(text.to_string());
            }
        }
    }
);

/// Gives the wrapper its `window.ipc`. It must be called before the page loads.
pub fn listen(content: &WKUserContentController, on_text: impl Fn(String) + 'static) {
    let main = content.mtm();
    let reader = Reader::alloc(main).set_ivars(Box::new(on_text));
    // SAFETY: these are public methods with their documented arguments. `content` keeps the reader.
    unsafe {
        let reader: Retained<Reader> = msg_send![super(reader), init];
        let ours = WKContentWorld::worldWithName(&NSString::from_str(WORLD), main);
        for (source, world) in [(IN_PAGE, &WKContentWorld::pageWorld(main)), (IN_WORLD, &ours)] {
            let script = WKUserScript::initWithSource_injectionTime_forMainFrameOnly_inContentWorld(
                WKUserScript::alloc(main),
                &NSString::from_str(source),
                WKUserScriptInjectionTime::AtDocumentStart,
                true,
                world,
            );
            content.addUserScript(&script);
        }
        let (reader, name) = (ProtocolObject::from_ref(&*reader), NSString::from_str(HANDLER));
        content.addScriptMessageHandler_contentWorld_name(reader, &ours, &name);
    }
}

pub fn call(webview: &WKWebView, call: Call, when_done: WhenDone) {
    let json = NSString::from_str(&call.json);
    let arguments =
        NSDictionary::<NSString, AnyObject>::from_slices(&[ns_string!("json")], &[&json]);
    let when_done = Cell::new(Some(when_done));
    let when_done = RcBlock::new(move |_: *mut AnyObject, _: *mut NSError| {
        if let Some(when_done) = when_done.take() {
            when_done();
        }
    });
    // SAFETY: the one argument is a string, and the block has the documented type.
    unsafe {
        webview.callAsyncJavaScript_arguments_inFrame_inContentWorld_completionHandler(
            &NSString::from_str(&body_calling(call.function)),
            Some(&arguments),
            None,
            &WKContentWorld::pageWorld(webview.mtm()),
            Some(&when_done),
        );
    }
}
