#pragma once

namespace joinwatch {

enum class WebhookFormat { Json, Slack, DingTalk, Feishu, WeCom };

} // namespace joinwatch
